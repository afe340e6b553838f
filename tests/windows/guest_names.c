/* A variable that guest.c reaches from another file, with the name of one of the library's. */
int cl;
