"""What every generated package needs at run time. Nothing here is public."""
