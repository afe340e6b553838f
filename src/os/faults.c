#include "os/faults.h"

#include "os/process.h"
#include "os/thread.h"

#include <errno.h>
#include <poll.h>
#include <semaphore.h>
#include <signal.h>

#ifdef __linux__
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

#ifdef __APPLE__
#define PROTECTION_SIGNAL SIGBUS
#else
#define PROTECTION_SIGNAL SIGSEGV
#endif

enum {
    MAX_SERVERS = 64,
    MAX_REPLACED = 16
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
    atomic_int outcome;
    struct request *next;
} request;

static _Atomic(const fault_client *) clients[MAX_FAULT_CLIENTS];
static _Atomic(request *) requests;
static sem_t requests_posted;

static os_mutex lock = OS_MUTEX_INIT;
static os_thread servers[MAX_SERVERS];
static unsigned server_count;
static atomic_uint idle_servers;

/* The handlers that ours has replaced, in a ring so that one is never rewritten while a fault is passed to it. */
static struct sigaction replaced[MAX_REPLACED];
static atomic_uint replaced_count;
static struct sigaction first_replaced;

static void await_outcome(request *touch)
{
    while (touch->outcome == REQUEST_WAITING) {
#ifdef __linux__
        syscall(SYS_futex, &touch->outcome, FUTEX_WAIT_PRIVATE, REQUEST_WAITING, NULL, NULL, 0);
#else
        poll(NULL, 0, 1);
#endif
    }
}

static void announce_outcome(request *touch, request_outcome outcome)
{
    atomic_int *word = &touch->outcome; /* the request may be gone once this is set, but a stray wake does no harm */
    *word = (int)outcome;
#ifdef __linux__
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
#endif
}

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
    while (sem_wait(&requests_posted) != 0)
        continue;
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
        const bool served = touch->client->serve(touch->address, touch->kind);
        idle_servers++;
        announce_outcome(touch, served ? REQUEST_SERVED : REQUEST_REFUSED);
    }
}

static fault_kind kind_of(const void *context)
{
#if defined(__linux__) && defined(__x86_64__)
    const greg_t code = ((const ucontext_t *)context)->uc_mcontext.gregs[REG_ERR];
    const greg_t by_user = 4; /* a sandbox that does not fill in the code leaves this clear too */
    const greg_t writing = 2;
    if (code & by_user)
        return code & writing ? FAULT_WRITE : FAULT_READ;
#else
    (void)context;
#endif
    return FAULT_UNKNOWN;
}

static bool have_served(const fault_client *client, const void *address, fault_kind kind)
{
    request touch = {.client = client, .address = address, .kind = kind, .next = requests};
    while (!atomic_compare_exchange_weak(&requests, &touch.next, &touch))
        continue;
    sem_post(&requests_posted);
    await_outcome(&touch);
    return touch.outcome == REQUEST_SERVED;
}

/* A handler that was set after ours may pass the fault back to ours. The mark tells, and sends it to the older one. */
static void pass_on(int number, siginfo_t *info, void *context)
{
    const int passed_once = 0x46525259;
    const struct sigaction *next = &replaced[(replaced_count - 1) % MAX_REPLACED];
    if (info->si_errno == passed_once)
        next = &first_replaced;
    const bool passed_twice = info->si_errno == passed_once + 1;
    info->si_errno = info->si_errno == passed_once ? passed_once + 1 : passed_once;

    if (passed_twice || next->sa_handler == SIG_DFL || next->sa_handler == SIG_IGN) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    if ((unsigned)next->sa_flags & SA_RESETHAND)
        signal(number, SIG_DFL);
    sigset_t mask = next->sa_mask;
    sigorset(&mask, &mask, &((const ucontext_t *)context)->uc_sigmask);
    if (!(next->sa_flags & SA_NODEFER))
        sigaddset(&mask, number);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (next->sa_flags & SA_SIGINFO)
        next->sa_sigaction(number, info, context);
    else
        next->sa_handler(number);
}

static void handle_fault(int number, siginfo_t *info, void *context)
{
    const int interrupted_errno = errno;
    bool served = false;
    const bool is_a_touch = info->si_code > 0 && !os_is_forked_child();
    for (size_t i = 0; i < MAX_FAULT_CLIENTS && is_a_touch && !served; i++) {
        const fault_client *client = clients[i];
        served = client && client->recognises(info->si_addr) && have_served(client, info->si_addr, kind_of(context));
    }
    errno = interrupted_errno;
    if (!served)
        pass_on(number, info, context);
}

static void install(void)
{
    struct sigaction found;
    sigaction(PROTECTION_SIGNAL, NULL, &found);
    const bool is_ours = found.sa_sigaction == handle_fault;
    /* A program that puts our handler back with signal() drops the flag that it needs. */
    if (is_ours && (found.sa_flags & SA_SIGINFO))
        return;
    if (!is_ours) {
        if (replaced_count == 0)
            first_replaced = found;
        replaced[replaced_count % MAX_REPLACED] = found;
        replaced_count++;
    }
    /* Other signals wait, so that none of their handlers can jump out of a request that a server still holds. */
    struct sigaction ours = {.sa_sigaction = handle_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    sigfillset(&ours.sa_mask);
    sigaction(PROTECTION_SIGNAL, &ours, NULL);
}

bool os_faults_watch(const fault_client *client)
{
    os_lock(&lock);
    const bool has_server = server_count > 0 || (sem_init(&requests_posted, 0, 0) == 0 && add_server());
    for (size_t i = 0; i < MAX_FAULT_CLIENTS && has_server; i++) {
        if (!clients[i] || clients[i] == client) {
            clients[i] = client;
            install();
            break;
        }
    }
    os_unlock(&lock);
    return has_server;
}
