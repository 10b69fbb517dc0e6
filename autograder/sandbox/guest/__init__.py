"""What runs beside student code. It holds no secret, and nothing that it says is believed."""
