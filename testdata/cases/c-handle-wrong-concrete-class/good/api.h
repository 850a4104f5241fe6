#pragma once

extern "C" {
struct zip_handle;
zip_handle *zip_writer_new();
void zip_writer_free(zip_handle *h);
}
