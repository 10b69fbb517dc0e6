"""Running untrusted cells in a confined process."""
