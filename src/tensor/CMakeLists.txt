target_sources(asctwin PRIVATE cursor.cc dims.cc overlap.cc tile_stream.cc view.cc)
