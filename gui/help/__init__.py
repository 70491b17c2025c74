"""Help: the pages of docs/, shown offline."""
