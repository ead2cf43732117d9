"""Files and pasted text become a Table."""
