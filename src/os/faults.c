#include "os/faults.h"

#include "os/thread.h"
#include "os/trap.h"

#include <stddef.h>

enum {
    MAX_SERVERS = 64
};

typedef enum {
    REQUEST_WAITING,
    REQUEST_SERVED,
    REQUEST_REFUSED
} request_outcome;

/* Lives on the stack of the thread that faulted. */
typedef struct request {
    const fault_client *client;
    const void *address;
    fault_kind kind;
    bool by_driver;
    atomic_int outcome;
    struct request *next;
} request;

static _Atomic(const fault_client *) clients[MAX_FAULT_CLIENTS];
static _Atomic(request *) requests;

static os_mutex lock = OS_MUTEX_INIT;
static os_thread servers[MAX_SERVERS];
static unsigned server_count;
static atomic_uint idle_servers;

static _Thread_local bool serves_driver;

static void serve_requests(void *unused);

/* Needs the lock. */
static bool add_server(void)
{
    if (server_count == MAX_SERVERS)
        return false;
    idle_servers++;
    if (!os_thread_start(&servers[server_count], "ferry-fault", serve_requests, NULL)) {
        idle_servers--;
        return false;
    }
    server_count++;
    return true;
}

/* One server is kept idle, so that a fault which waits for a long kernel holds up no other. */
static request *take_request(void)
{
    trap_await_post();
    os_lock(&lock);
    request *touch = requests;
    while (!atomic_compare_exchange_weak(&requests, &touch, touch->next))
        continue;
    if (--idle_servers == 0)
        add_server();
    os_unlock(&lock);
    return touch;
}

static void serve_requests(void *unused)
{
    (void)unused;
    for (;;) {
        request *touch = take_request();
        serves_driver = touch->by_driver;
        const bool served = touch->client->serve(touch->address, touch->kind);
        idle_servers++;
        trap_set(&touch->outcome, served ? REQUEST_SERVED : REQUEST_REFUSED);
    }
}

bool os_fault_is_by_driver(void)
{
    return serves_driver;
}

static bool have_served(const fault_client *client, const void *address, fault_kind kind, bool by_driver)
{
    request touch = {.client = client, .address = address, .kind = kind, .by_driver = by_driver, .next = requests};
    while (!atomic_compare_exchange_weak(&requests, &touch.next, &touch))
        continue;
    trap_post();
    trap_wait_while(&touch.outcome, REQUEST_WAITING);
    return touch.outcome == REQUEST_SERVED;
}

bool faults_serve(const void *address, fault_kind kind, bool by_driver)
{
    for (size_t i = 0; i < MAX_FAULT_CLIENTS; i++) {
        const fault_client *client = clients[i];
        if (client && client->recognises(address) && have_served(client, address, kind, by_driver))
            return true;
    }
    return false;
}

bool os_faults_watch(const fault_client *client)
{
    os_lock(&lock);
    const bool has_server = server_count > 0 || (trap_prepare() && add_server());
    for (size_t i = 0; i < MAX_FAULT_CLIENTS && has_server; i++) {
        if (!clients[i] || clients[i] == client) {
            clients[i] = client;
            trap_install();
            break;
        }
    }
    os_unlock(&lock);
    return has_server;
}
