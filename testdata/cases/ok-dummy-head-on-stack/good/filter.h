#pragma once

struct Item { int value; Item *next; };
Item *prepend(Item *list, int value);
Item *remove_all(Item *list, int value);
