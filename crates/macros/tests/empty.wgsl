override width = 1u;
@compute @workgroup_size(width) fn main() {}
