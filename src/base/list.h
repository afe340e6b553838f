/* A doubly linked list whose links live inside its items. Zero is an empty list. */
#ifndef FERRY_BASE_LIST_H
#define FERRY_BASE_LIST_H

#include <stddef.h>

typedef struct list_link {
    struct list_link *previous;
    struct list_link *next;
} list_link;

typedef struct {
    list_link *first;
    list_link *last;
} list;

/* The struct that `pointer`, which is not NULL, is a member of. */
#define CONTAINER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

static inline void list_append(list *items, list_link *link)
{
    *link = (list_link){.previous = items->last};
    *(items->last ? &items->last->next : &items->first) = link;
    items->last = link;
}

static inline void list_remove(list *items, list_link *link)
{
    *(link == items->first ? &items->first : &link->previous->next) = link->next;
    *(link == items->last ? &items->last : &link->next->previous) = link->previous;
}

/* NULL if the list is empty. */
static inline list_link *list_take_first(list *items)
{
    list_link *link = items->first;
    if (link)
        list_remove(items, link);
    return link;
}

#endif
