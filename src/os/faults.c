#include "os/faults.h"

#include "os/fault_handler.h"
#include "os/thread.h"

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

static _Thread_local bool fault_is_by_driver;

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

/* One service thread is always kept idle, so that a fault which waits for a long kernel delays no other. */
static request *take_request(void)
{
    fault_semaphore_wait();
    os_lock(&lock);
    request *fault = requests;
    while (!atomic_compare_exchange_weak(&requests, &fault, fault->next))
        continue;
    if (--idle_servers == 0)
        add_server();
    os_unlock(&lock);
    return fault;
}

static void serve_requests(void *unused)
{
    (void)unused;
    for (;;) {
        request *fault = take_request();
        fault_is_by_driver = fault->by_driver;
        const bool served = fault->client->serve(fault->address, fault->kind);
        idle_servers++;
        fault_set_and_wake(&fault->outcome, served ? REQUEST_SERVED : REQUEST_REFUSED);
    }
}

bool os_fault_is_by_driver(void)
{
    return fault_is_by_driver;
}

static bool submit_and_wait(const fault_client *client, const void *address, fault_kind kind, bool by_driver)
{
    request fault = {.client = client, .address = address, .kind = kind, .by_driver = by_driver, .next = requests};
    while (!atomic_compare_exchange_weak(&requests, &fault.next, &fault))
        continue;
    fault_semaphore_post();
    fault_wait_while(&fault.outcome, REQUEST_WAITING);
    return fault.outcome == REQUEST_SERVED;
}

bool faults_serve(const void *address, fault_kind kind, bool by_driver)
{
    for (size_t i = 0; i < MAX_FAULT_CLIENTS; i++) {
        const fault_client *client = clients[i];
        if (client && client->recognises(address) && submit_and_wait(client, address, kind, by_driver))
            return true;
    }
    return false;
}

bool os_faults_watch(const fault_client *client)
{
    os_lock(&lock);
    const bool has_server = server_count > 0 || (fault_handler_prepare() && add_server());
    for (size_t i = 0; i < MAX_FAULT_CLIENTS && has_server; i++) {
        if (!clients[i] || clients[i] == client) {
            clients[i] = client;
            fault_handler_install();
            break;
        }
    }
    os_unlock(&lock);
    return has_server;
}
