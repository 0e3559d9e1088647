"""The limits on input. QT30's largest file has under 1 MiB, and all of it 30 MiB."""

MIB = 1024 * 1024

#: Bytes in one file, on disk or in an archive.
FILE_BYTES = 128 * MIB
#: Bytes that an archive unpacks to, with the archives in it.
UNPACKED_BYTES = 2048 * MIB
#: Entries of an archive, with the archives in it.
ARCHIVE_ENTRIES = 200_000
#: Archives within one another.
ARCHIVE_DEPTH = 3
#: Folders within one another.
FOLDER_DEPTH = 64
#: JSON objects and lists within one another. libxml2 has the same limit for XML elements.
JSON_DEPTH = 256
#: Nodes and links in one SVG drawing.
DRAWING_SIZE = 5000
