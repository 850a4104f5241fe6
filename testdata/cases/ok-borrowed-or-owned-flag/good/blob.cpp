// A blob either borrows a literal or owns a copy, and a flag says which.
#include "blob.h"
#include <cstring>

void Blob::drop() { if (owned_) delete[] data_; owned_ = false; }
void Blob::use_empty() { drop(); data_ = ""; }
void Blob::copy(const char *text) { drop(); data_ = std::strcpy(new char[std::strlen(text) + 1], text); owned_ = true; }
