"""Wrong answers that students give, each with the hint that it earns."""
