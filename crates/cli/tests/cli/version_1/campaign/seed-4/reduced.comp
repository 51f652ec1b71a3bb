#version 450
void main() {
  switch (0) {
  }
}
