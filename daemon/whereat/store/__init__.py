"""Every SQL statement of the indexes, and the view through which queries read them."""
