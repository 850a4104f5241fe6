#pragma once

void put_u16(unsigned char **cursor, unsigned value);
