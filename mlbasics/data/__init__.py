"""Tables on disk, their encoding as numbers, and generated samples."""
