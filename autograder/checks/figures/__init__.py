"""Figure checks: `capture` runs beside the student's code, `matching` beside the judge."""
