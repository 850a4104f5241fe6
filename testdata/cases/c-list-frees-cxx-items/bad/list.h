#pragma once

#ifdef __cplusplus
extern "C" {
#endif
struct list { struct link *head; void (*destroy)(void *); };
void list_init(struct list *list, void (*destroy)(void *));
void list_push(struct list *list, void *item);
void list_clear(struct list *list);
#ifdef __cplusplus
}
#endif
