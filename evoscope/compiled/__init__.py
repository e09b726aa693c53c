"""What compiled CPU code is built from: vectors, their functions, a safe cache, and threads."""
