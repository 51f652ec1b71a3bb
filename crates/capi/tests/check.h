/* What the clients share: a check that counts failures, and looks into a module. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static int failures;
#define CHECK(condition) ((condition) ? (void)0 : (void)(failures++, printf("line %d: %s\n", __LINE__, #condition)))

enum { OP_STRING = 7, OP_LINE = 8, OP_NAME = 5, OP_DECORATE = 71, OP_FUNCTION_CALL = 57 };
enum { LOCATION = 30, BINDING = 33, DESCRIPTOR_SET = 34 };

/* The first instruction with this opcode whose text, from that word on, is `text`; any such, for null. */
static inline const uint32_t* find(const uint32_t* words, size_t count, uint32_t op, size_t word, const char* text) {
    for (size_t at = 5; at < count; at += words[at] >> 16) {
        if ((words[at] & 0xffff) == op && (!text || !strcmp((const char*)(words + at + word), text))) return words + at;
    }
    return NULL;
}

/* The value of a decoration on the variable of that name, or -1. */
static inline int decoration(const uint32_t* words, size_t count, const char* name, uint32_t which) {
    const uint32_t* named = find(words, count, OP_NAME, 2, name);
    for (size_t at = 5; named && at < count; at += words[at] >> 16) {
        if (words[at] == (4 << 16 | OP_DECORATE) && words[at + 1] == named[1] && words[at + 2] == which) return (int)words[at + 3];
    }
    return -1;
}
