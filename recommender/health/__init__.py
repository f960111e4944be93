"""What the console, the metrics and `doctor` know of an installation."""
