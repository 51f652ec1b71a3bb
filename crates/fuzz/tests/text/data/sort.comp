#version 450
// It has no switch, barrier, division, `!`, `^`, `?:`, comparison of floats, local structure or call with two arguments.
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer Given { int given[32]; };
layout(binding = 1) buffer Sorted { int sorted[32]; };
layout(binding = 2) buffer Totals { int totals[16]; float means[4]; };

const int COUNT = 8;
int items[COUNT];

int scramble(int value) {
  int high = value * 31 + 7;
  int low = value + 3;
  for (int turn = 0; turn < 3; turn++) {
    high = high * 5 + low;
    low = low * 3 + turn;
  }
  return high & 255;
}

void load(int first) {
  for (int i = 0; i < COUNT; i++) {
    int raw = given[first + i];
    int mixed = raw * 11 + i;
    items[i] = scramble(mixed + first);
  }
}

int sort(int count) {
  int moves = 0;
  for (int i = 1; i < count; i++) {
    int item = items[i];
    int place = i;
    while (place > 0) {
      if (items[place - 1] <= item) {
        break;
      }
      items[place] = items[place - 1];
      place--;
      moves++;
    }
    items[place] = item;
  }
  return moves;
}

int widest(int count) {
  int best = 0;
  for (int i = 1; i < count; i++) {
    int gap = items[i] - items[i - 1];
    if (gap < best) {
      continue;
    }
    best = gap;
  }
  return best;
}

int weighted(int count) {
  int sum = 0;
  int weight = 1;
  for (int i = 0; i < count; i++) {
    int item = items[i];
    sum = sum + item * weight;
    weight = weight + 2;
  }
  return sum;
}

float mean(int count) {
  float sum = 0.0;
  float share = 0.125;
  for (int i = 0; i < count; i++) {
    float item = float(items[i]);
    sum = sum + item * share;
  }
  return sum;
}

void main() {
  int lane = int(gl_LocalInvocationIndex);
  int first = lane * COUNT;
  load(first);
  int moves = sort(COUNT);
  int gap = widest(COUNT);
  int sum = weighted(COUNT);
  int blend = moves * 3 - gap;
  for (int i = 0; i < COUNT; i++) {
    sorted[first + i] = items[i];
  }
  if (sum > 4000) {
    blend = blend - lane * moves;
  } else {
    blend = blend + gap;
  }
  totals[lane * 4] = moves;
  totals[lane * 4 + 1] = gap;
  totals[lane * 4 + 2] = sum;
  totals[lane * 4 + 3] = blend;
  means[lane] = mean(COUNT);
}
