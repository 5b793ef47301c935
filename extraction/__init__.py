"""From a file to a document: blocks, tree, sections and facts."""
