/* How a device is to be opened: the program's options, then the environment, then the defaults. */
#ifndef FERRY_DEVICE_SETTINGS_H
#define FERRY_DEVICE_SETTINGS_H

#include <ferry/device.h>

enum {
    MAX_COPY_THREADS = 64
};

typedef struct {
    char *selector; /* "" for the best device */
    bool selector_from_environment;
    char *cache_dir;     /* NULL for the default place; "off" for no cache */
    size_t memory_limit; /* 0 for the whole device */
    bool discrete;
    bool portable_limits;
    bool explicit_access;
    bool check;
    bool real_addresses;
    bool shared_context;
    unsigned copy_threads;
    char *trace; /* NULL for none */
    ferry_profile_mode profile;
} device_settings;

/* Call settings_free even if it fails. */
ferry_status settings_read(device_settings *settings, const ferry_open_options *options);
void settings_free(device_settings *settings);

#endif
