#pragma once

int load_table(int rows);
