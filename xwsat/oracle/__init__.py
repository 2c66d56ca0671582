"""The rules of a fill, stated a second time and plainly, to judge the compiler by."""
