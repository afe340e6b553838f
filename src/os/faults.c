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
    MAX_REPLACED = 8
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

/* Each time ours replaces a handler it does so under another name, which passes faults on to that one. So a program
 * that saves ours, and puts it back or chains to it, gets the chain that it saved. */
static struct sigaction replaced[MAX_REPLACED];
static atomic_bool spent[MAX_REPLACED]; /* a one-shot handler that has had its shot */
static unsigned replaced_count;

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

static void pass_on(size_t slot, int number, siginfo_t *info, void *context)
{
    const struct sigaction *next = &replaced[slot];
    const bool is_spent = ((unsigned)next->sa_flags & SA_RESETHAND) && atomic_exchange(&spent[slot], true);
    if (is_spent || next->sa_handler == SIG_DFL || next->sa_handler == SIG_IGN) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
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

static void handle_fault(size_t slot, int number, siginfo_t *info, void *context)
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
        pass_on(slot, number, info, context);
}

#define EACH_SLOT(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7)
#define DEFINE_HANDLER(slot)                                                    \
    static void handle_fault_##slot(int number, siginfo_t *info, void *context) \
    {                                                                           \
        handle_fault(slot, number, info, context);                              \
    }
EACH_SLOT(DEFINE_HANDLER)
#define NAME_HANDLER(slot) handle_fault_##slot,
static void (*const handlers[MAX_REPLACED])(int, siginfo_t *, void *) = {EACH_SLOT(NAME_HANDLER)};

static void install(void)
{
    struct sigaction found;
    sigaction(PROTECTION_SIGNAL, NULL, &found);
    size_t slot = 0;
    while (slot < MAX_REPLACED && found.sa_sigaction != handlers[slot])
        slot++;
    /* A program that puts our handler back with signal() drops the flag that it needs. */
    if (slot < MAX_REPLACED && (found.sa_flags & SA_SIGINFO))
        return;
    if (slot == MAX_REPLACED) {
        /* The first is kept for good, since every chain ends in it. */
        slot = replaced_count == 0 ? 0 : 1 + (replaced_count - 1) % (MAX_REPLACED - 1);
        replaced_count++;
        replaced[slot] = found;
        spent[slot] = false;
    }
    /* Other signals wait, so that none of their handlers can jump out of a request that a server still holds. */
    struct sigaction ours = {.sa_sigaction = handlers[slot], .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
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
