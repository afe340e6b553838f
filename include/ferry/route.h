/* The route that a copy takes. Ferry chooses it. These calls report the choice, and queue nothing. */
#ifndef FERRY_ROUTE_H
#define FERRY_ROUTE_H

#include <ferry/memory.h>

/* What moves a copy's bytes, and what they pass through. */
typedef enum ferry_route {
    FERRY_ROUTE_NONE,      /* the query failed */
    FERRY_ROUTE_HOST,      /* within host memory, by Ferry's copy threads */
    FERRY_ROUTE_ON_DEVICE, /* within one device */
    FERRY_ROUTE_DIRECT,    /* between a device and host memory that it can access directly */
    FERRY_ROUTE_STAGED,    /* between a device and other host memory, through pinned staging buffers */

    /* Between two devices, in the order that Ferry prefers them. */
    FERRY_ROUTE_PEER_MAPPED,   /* one shares the host's memory, so its end is mapped and copied as host memory */
    FERRY_ROUTE_PEER_DIRECT,   /* the driver copies from card to card */
    FERRY_ROUTE_PEER_MIGRATED, /* the driver moves it within a shared context: see ferry_open_options */
    FERRY_ROUTE_PEER_STAGED    /* pipelined through the staging buffers of both */
} ferry_route;

/* Such as "staged" or "peer-direct". */
FERRY_API const char *ferry_route_name(ferry_route route);

/* The route of ferry_copy for these arguments, on any stream. The size matters, since some routes cost more to set up
 * than a small copy takes. Fails for a range that ferry_copy would refuse as outside its allocation. */
FERRY_API ferry_route ferry_copy_route_at(ferry_site site, const void *to, const void *from, size_t bytes);
#define ferry_copy_route(...) ferry_copy_route_at(FERRY_HERE, __VA_ARGS__)

/* The same for ferry_copy_strided. */
FERRY_API ferry_route ferry_copy_strided_route_at(ferry_site site, const ferry_copy_strided_options *copy);
#define ferry_copy_strided_route(...) \
    ferry_copy_strided_route_at(FERRY_HERE, FERRY_OPTIONS(ferry_copy_strided_options, __VA_ARGS__))

#endif
