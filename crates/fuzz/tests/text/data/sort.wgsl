@group(0) @binding(0) var<storage> given: array<i32, 32>;
@group(0) @binding(1) var<storage, read_write> sorted: array<i32, 32>;
@group(0) @binding(2) var<storage, read_write> totals: array<i32, 16>;
@group(0) @binding(3) var<storage, read_write> means: array<f32, 4>;

const COUNT = 8;
var<private> items: array<i32, COUNT>;

fn scramble(value: i32) -> i32 {
  var high = value * 31 + 7;
  var low = value + 3;
  for (var turn = 0; turn < 3; turn++) {
    high = high * 5 + low;
    low = low * 3 + turn;
  }
  return high & 255;
}

fn load(first: i32) {
  for (var i = 0; i < COUNT; i++) {
    let raw = given[first + i];
    var mixed = raw * 11 + i;
    items[i] = scramble(mixed + first);
  }
}

fn sort(count: i32) -> i32 {
  var moves = 0;
  for (var i = 1; i < count; i++) {
    let item = items[i];
    var place = i;
    while place > 0 {
      if items[place - 1] <= item {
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

fn widest(count: i32) -> i32 {
  var best = 0;
  for (var i = 1; i < count; i++) {
    let gap = items[i] - items[i - 1];
    if gap < best {
      continue;
    }
    best = gap;
  }
  return best;
}

fn weighted(count: i32) -> i32 {
  var sum = 0;
  var weight = 1;
  for (var i = 0; i < count; i++) {
    let item = items[i];
    sum = sum + item * weight;
    weight = weight + 2;
  }
  return sum;
}

fn mean(count: i32) -> f32 {
  var sum = 0.0;
  var share = 0.125;
  for (var i = 0; i < count; i++) {
    let item = f32(items[i]);
    sum = sum + item * share;
  }
  return sum;
}

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) index: u32) {
  let lane = i32(index);
  let first = lane * COUNT;
  load(first);
  var moves = sort(COUNT);
  let gap = widest(COUNT);
  var sum = weighted(COUNT);
  var blend = moves * 3 - gap;
  for (var i = 0; i < COUNT; i++) {
    sorted[first + i] = items[i];
  }
  if sum > 4000 {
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
