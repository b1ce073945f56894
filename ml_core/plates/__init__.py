"""Plates: pictures of a species painted from many photos. ``painter.Painter`` joins the steps."""
