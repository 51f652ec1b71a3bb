const uint VALUE = 7;
