"""How plain data crosses between processes that do not trust each other."""
