"""LayoutBERT and DHFormer."""
