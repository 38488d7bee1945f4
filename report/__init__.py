"""The HTML report, exports, and the publication bundle with its verification."""
