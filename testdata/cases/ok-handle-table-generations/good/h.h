#pragma once

unsigned blob_open(int size);
void blob_close(unsigned handle);
