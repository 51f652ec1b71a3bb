/* SPIRV-Tools' C interface for assembling, disassembling, validating and optimising.
 *
 * A null handle is ignored, or fails the call. Any number of threads may share a context or options that none is
 * changing. What a call returns through a pointer is the caller's to destroy. `diagnostic` may be null. */
#ifndef SHADEWRIGHT_SPIRV_TOOLS_LIBSPIRV_H
#define SHADEWRIGHT_SPIRV_TOOLS_LIBSPIRV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A module that breaks a rule of validation gives SPV_ERROR_INVALID_DATA, whichever rule that is. */
typedef enum spv_result_t {
    SPV_SUCCESS = 0, SPV_UNSUPPORTED = 1, SPV_END_OF_STREAM = 2, SPV_WARNING = 3, SPV_FAILED_MATCH = 4,
    SPV_REQUESTED_TERMINATION = 5, SPV_ERROR_INTERNAL = -1, SPV_ERROR_OUT_OF_MEMORY = -2,
    SPV_ERROR_INVALID_POINTER = -3, SPV_ERROR_INVALID_BINARY = -4, SPV_ERROR_INVALID_TEXT = -5,
    SPV_ERROR_INVALID_TABLE = -6, SPV_ERROR_INVALID_VALUE = -7, SPV_ERROR_INVALID_DIAGNOSTIC = -8,
    SPV_ERROR_INVALID_LOOKUP = -9, SPV_ERROR_INVALID_ID = -10, SPV_ERROR_INVALID_CFG = -11,
    SPV_ERROR_INVALID_LAYOUT = -12, SPV_ERROR_INVALID_CAPABILITY = -13, SPV_ERROR_INVALID_DATA = -14,
    SPV_ERROR_MISSING_EXTENSION = -15, SPV_ERROR_WRONG_VERSION = -16, SPV_ERROR_FNVAR = -17,
    SPV_FORCE_32BIT_spv_result_t = 0x7fffffff,
} spv_result_t;

typedef enum spv_message_level_t {
    SPV_MSG_FATAL, SPV_MSG_INTERNAL_ERROR, SPV_MSG_ERROR, SPV_MSG_WARNING, SPV_MSG_INFO, SPV_MSG_DEBUG,
} spv_message_level_t;

typedef enum spv_text_to_binary_options_t {
    SPV_TEXT_TO_BINARY_OPTION_NONE = 1 << 0, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS = 1 << 1,
    SPV_FORCE_32BIT_spv_text_to_binary_options_t = 0x7fffffff,
} spv_text_to_binary_options_t;

typedef enum spv_binary_to_text_options_t {
    SPV_BINARY_TO_TEXT_OPTION_NONE = 1 << 0, SPV_BINARY_TO_TEXT_OPTION_PRINT = 1 << 1,
    SPV_BINARY_TO_TEXT_OPTION_COLOR = 1 << 2, SPV_BINARY_TO_TEXT_OPTION_INDENT = 1 << 3,
    SPV_BINARY_TO_TEXT_OPTION_SHOW_BYTE_OFFSET = 1 << 4, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER = 1 << 5,
    SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES = 1 << 6, SPV_BINARY_TO_TEXT_OPTION_COMMENT = 1 << 7,
    SPV_BINARY_TO_TEXT_OPTION_NESTED_INDENT = 1 << 8, SPV_BINARY_TO_TEXT_OPTION_REORDER_BLOCKS = 1 << 9,
    SPV_BINARY_TO_TEXT_OPTION_HANDLE_UNKNOWN_OPCODES = 1 << 10,
    SPV_FORCE_32BIT_spv_binary_to_text_options_t = 0x7fffffff,
} spv_binary_to_text_options_t;

typedef enum {
    SPV_ENV_UNIVERSAL_1_0, SPV_ENV_VULKAN_1_0, SPV_ENV_UNIVERSAL_1_1, SPV_ENV_OPENCL_2_1, SPV_ENV_OPENCL_2_2,
    SPV_ENV_OPENGL_4_0, SPV_ENV_OPENGL_4_1, SPV_ENV_OPENGL_4_2, SPV_ENV_OPENGL_4_3, SPV_ENV_OPENGL_4_5,
    SPV_ENV_UNIVERSAL_1_2, SPV_ENV_OPENCL_1_2, SPV_ENV_OPENCL_EMBEDDED_1_2, SPV_ENV_OPENCL_2_0,
    SPV_ENV_OPENCL_EMBEDDED_2_0, SPV_ENV_OPENCL_EMBEDDED_2_1, SPV_ENV_OPENCL_EMBEDDED_2_2, SPV_ENV_UNIVERSAL_1_3,
    SPV_ENV_VULKAN_1_1, SPV_ENV_WEBGPU_0, SPV_ENV_UNIVERSAL_1_4, SPV_ENV_VULKAN_1_1_SPIRV_1_4,
    SPV_ENV_UNIVERSAL_1_5, SPV_ENV_VULKAN_1_2, SPV_ENV_UNIVERSAL_1_6, SPV_ENV_VULKAN_1_3, SPV_ENV_VULKAN_1_4,
    SPV_ENV_MAX,
} spv_target_env;

typedef enum {
    spv_validator_limit_max_struct_members, spv_validator_limit_max_struct_depth,
    spv_validator_limit_max_local_variables, spv_validator_limit_max_global_variables,
    spv_validator_limit_max_switch_branches, spv_validator_limit_max_function_args,
    spv_validator_limit_max_control_flow_nesting_depth, spv_validator_limit_max_access_chain_indexes,
    spv_validator_limit_max_id_bound,
} spv_validator_limit;

static const uint32_t kDefaultMaxIdBound = 0x3fffff;

typedef struct spv_const_binary_t {
    const uint32_t* code;
    const size_t wordCount;
} spv_const_binary_t, *spv_const_binary;

typedef struct spv_binary_t {
    uint32_t* code;
    size_t wordCount;
} spv_binary_t, *spv_binary;

typedef struct spv_text_t {
    const char* str;
    size_t length;
} spv_text_t, *spv_text;

/* In a text these count from zero. In a module, `index` counts instructions from one. */
typedef struct spv_position_t {
    size_t line, column, index;
} spv_position_t, *spv_position;

typedef struct spv_diagnostic_t {
    spv_position_t position;
    char* error;
    bool isTextSource;
} spv_diagnostic_t, *spv_diagnostic;

typedef struct spv_context_t spv_context_t, *spv_context;
typedef struct spv_validator_options_t spv_validator_options_t, *spv_validator_options;
typedef struct spv_optimizer_options_t spv_optimizer_options_t, *spv_optimizer_options;
typedef struct spv_optimizer_t spv_optimizer_t;
typedef const spv_context_t* spv_const_context;
typedef const spv_validator_options_t* spv_const_validator_options;
typedef const spv_optimizer_options_t* spv_const_optimizer_options;
typedef void (*spv_message_consumer)(spv_message_level_t level, const char* source, const spv_position_t* position, const char* message);

const char* spvSoftwareVersionString(void);
const char* spvSoftwareVersionDetailsString(void);
const char* spvOpcodeString(uint32_t opcode);
const char* spvTargetEnvDescription(spv_target_env env);
bool spvParseTargetEnv(const char* name, spv_target_env* env);
/* The least environment that has both versions, each packed as its own API does. */
bool spvParseVulkanEnv(uint32_t vulkan_version, uint32_t spirv_version, spv_target_env* env);
spv_context spvContextCreate(spv_target_env env);
void spvContextDestroy(spv_context context);

spv_diagnostic spvDiagnosticCreate(spv_position position, const char* message);
spv_result_t spvDiagnosticPrint(spv_diagnostic diagnostic);
void spvDiagnosticDestroy(spv_diagnostic diagnostic);
void spvBinaryDestroy(spv_binary binary);
void spvTextDestroy(spv_text text);

spv_result_t spvTextToBinary(spv_const_context context, const char* text, size_t length, spv_binary* binary, spv_diagnostic* diagnostic);
spv_result_t spvTextToBinaryWithOptions(spv_const_context context, const char* text, size_t length, uint32_t options,
                                        spv_binary* binary, spv_diagnostic* diagnostic);
spv_result_t spvBinaryToText(spv_const_context context, const uint32_t* words, size_t count, uint32_t options, spv_text* text,
                             spv_diagnostic* diagnostic);

spv_validator_options spvValidatorOptionsCreate(void);
void spvValidatorOptionsDestroy(spv_validator_options options);
void spvValidatorOptionsSetUniversalLimit(spv_validator_options options, spv_validator_limit limit, uint32_t most);
void spvValidatorOptionsSetRelaxStoreStruct(spv_validator_options options, bool is_on);
void spvValidatorOptionsSetRelaxLogicalPointer(spv_validator_options options, bool is_on);
void spvValidatorOptionsSetBeforeHlslLegalization(spv_validator_options options, bool is_on);
void spvValidatorOptionsSetRelaxBlockLayout(spv_validator_options options, bool is_on);
void spvValidatorOptionsSetUniformBufferStandardLayout(spv_validator_options options, bool is_on);
void spvValidatorOptionsSetScalarBlockLayout(spv_validator_options options, bool is_on);
void spvValidatorOptionsSetWorkgroupScalarBlockLayout(spv_validator_options options, bool is_on);
void spvValidatorOptionsSetSkipBlockLayout(spv_validator_options options, bool is_on);
void spvValidatorOptionsSetAllowLocalSizeId(spv_validator_options options, bool is_on);
void spvValidatorOptionsSetAllowOffsetTextureOperand(spv_validator_options options, bool is_on);
void spvValidatorOptionsSetAllowVulkan32BitBitwise(spv_validator_options options, bool is_on);
void spvValidatorOptionsSetFriendlyNames(spv_validator_options options, bool is_on);
void spvValidatorOptionsSetBufferDescriptorLayout(spv_validator_options options, uint32_t size, uint32_t alignment);
void spvValidatorOptionsSetImageDescriptorLayout(spv_validator_options options, uint32_t size, uint32_t alignment);
void spvValidatorOptionsSetSamplerDescriptorLayout(spv_validator_options options, uint32_t size, uint32_t alignment);
void spvValidatorOptionsSetTensorDescriptorLayout(spv_validator_options options, uint32_t size, uint32_t alignment);
spv_result_t spvValidate(spv_const_context context, spv_const_binary binary, spv_diagnostic* diagnostic);
spv_result_t spvValidateWithOptions(spv_const_context context, spv_const_validator_options options, spv_const_binary binary,
                                    spv_diagnostic* diagnostic);
spv_result_t spvValidateBinary(spv_const_context context, const uint32_t* words, size_t count, spv_diagnostic* diagnostic);

spv_optimizer_options spvOptimizerOptionsCreate(void);
void spvOptimizerOptionsDestroy(spv_optimizer_options options);
void spvOptimizerOptionsSetRunValidator(spv_optimizer_options options, bool is_on);
void spvOptimizerOptionsSetValidatorOptions(spv_optimizer_options options, spv_validator_options validation);
void spvOptimizerOptionsSetMaxIdBound(spv_optimizer_options options, uint32_t most);
void spvOptimizerOptionsSetPreserveBindings(spv_optimizer_options options, bool is_on);
void spvOptimizerOptionsSetPreserveSpecConstants(spv_optimizer_options options, bool is_on);

spv_optimizer_t* spvOptimizerCreate(spv_target_env env);
void spvOptimizerDestroy(spv_optimizer_t* optimizer);
void spvOptimizerSetMessageConsumer(spv_optimizer_t* optimizer, spv_message_consumer consumer);
void spvOptimizerRegisterLegalizationPasses(spv_optimizer_t* optimizer);
void spvOptimizerRegisterPerformancePasses(spv_optimizer_t* optimizer);
void spvOptimizerRegisterSizePasses(spv_optimizer_t* optimizer);
/* A flag is spelt as for spirv-opt. */
bool spvOptimizerRegisterPassFromFlag(spv_optimizer_t* optimizer, const char* flag);
bool spvOptimizerRegisterPassesFromFlags(spv_optimizer_t* optimizer, const char** flags, size_t count);
bool spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(spv_optimizer_t* optimizer, const char** flags, size_t count);
spv_result_t spvOptimizerRun(spv_optimizer_t* optimizer, const uint32_t* words, size_t count, spv_binary* result,
                             spv_optimizer_options options);

/* What optimizer.hpp needs besides. */
void shadewright_optimizer_set_target_env(spv_optimizer_t* optimizer, spv_target_env env);
spv_result_t shadewright_optimizer_run(spv_optimizer_t* optimizer, const uint32_t* words, size_t count, spv_binary* result,
                                       spv_optimizer_options options, spv_diagnostic* diagnostic);

#ifdef __cplusplus
}
#endif

#endif
