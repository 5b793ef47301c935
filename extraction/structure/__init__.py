"""From blocks to a heading tree and sections."""
