#pragma once

char *format_size(unsigned long bytes);
