// A list is filtered behind a dummy head on the stack, which is never deleted.
#include "filter.h"

Item *prepend(Item *list, int value) { return new Item{value, list}; }
Item *remove_all(Item *list, int value) {
    Item dummy{0, list};
    for (Item *before = &dummy; before->next;) {
        Item *item = before->next;
        if (item->value != value) { before = item; continue; }
        before->next = item->next;
        delete item;
    }
    return dummy.next;
}
