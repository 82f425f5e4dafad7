/* The program in every image of the lab. It has no behaviour of its own: it reports to the lab over a
 * Unix socket, a line at a time, and does what it is told. The socket closing is how the lab sees it die.
 *
 *   puppet pause                 the sandbox's process
 *   puppet main                  a container's PID 1
 *   puppet probe|hook NAME       an exec probe or an exec hook
 *   puppet ROLE NAME COMMAND...  reports, and then becomes that real command
 *   server ...                   the app, started by a command line
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_PORTS = 8, MOST_BYTES = 1 << 30, PAGE = 4096 };
enum { EXIT_NO_ROOM = 95, EXIT_NO_PROGRAM = 96, EXIT_NO_PORT = 97, EXIT_NO_ORDER = 98, EXIT_NO_LAB = 99 };

static int report(const char *role, const char *name) {
  struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = "/lab/puppets.sock"};
  int lab = socket(AF_UNIX, SOCK_STREAM, 0);
  if (connect(lab, (struct sockaddr *)&address, sizeof address)) _exit(EXIT_NO_LAB);
  dprintf(lab, "%s %s %s %s %s %s %s\n", role, name, getenv("LAB_NAMESPACE"), getenv("LAB_POD"), getenv("LAB_UID"),
          getenv("LAB_CONTAINER"), getenv("LAB_IMAGE"));
  return lab;
}

/* A byte at a time, so that the next order stays in the socket, where poll sees it. */
static const char *next_order(int lab) {
  static char line[256];
  size_t size = 0;
  do {
    if (size == sizeof line || read(lab, &line[size], 1) != 1) _exit(EXIT_NO_ORDER);
  } while (line[size++] != '\n');
  line[size - 1] = 0;
  return line;
}

static void sleep_ms(int ms) { poll(NULL, 0, ms); }

/* The child inherits the output, and so holds it open. */
static pid_t sleep_in_child(int ms) {
  pid_t child = fork();
  if (child) return child;
  sleep_ms(ms);
  _exit(0);
}

/* Answers one probe or hook. The order is "TAKES_MS IN_CHILD LEAVES_CHILD_MS CODE". */
static int answer(const char *role, const char *name) {
  int takes, in_child, leaves_child, code;
  const char *order = next_order(report(role, name));
  if (sscanf(order, "%d %d %d %d", &takes, &in_child, &leaves_child, &code) != 4) _exit(EXIT_NO_ORDER);
  if (leaves_child) sleep_in_child(leaves_child);
  if (in_child) waitpid(sleep_in_child(takes), NULL, 0);
  else sleep_ms(takes);
  return code;
}

static void serve(int client) {
  char request[1024] = {0}, role[16], name[32];
  /* Before 1.26 the kubelet puts a second slash before a hook's path. */
  if (read(client, request, sizeof request - 1) > 0 && sscanf(request, "GET %*[/]%15[^/]/%31s", role, name) == 2)
    dprintf(client, "HTTP/1.1 %s\r\nContent-Length: 0\r\nConnection: close\r\n\r\n",
            answer(role, name) ? "503 Service Unavailable" : "200 OK");
}

static int open_port(int port) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port)};
  int listener = socket(AF_INET, SOCK_STREAM, 0), yes = 1;
  setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  if (bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 16)) _exit(EXIT_NO_PORT);
  return listener;
}

static void exhaust_memory(void) {
  for (volatile char *page; (page = sbrk(PAGE)) != (void *)-1;) *page = 1;
}

/* Small pages, so that the use follows the order closely. A child that serves a request gets none of them. */
static void use_memory(int bytes) {
  static char *region;
  static int used;
  if (!region) {
    region = mmap(NULL, MOST_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (region == MAP_FAILED) _exit(EXIT_NO_ROOM);
    madvise(region, MOST_BYTES, MADV_NOHUGEPAGE);
    madvise(region, MOST_BYTES, MADV_DONTFORK);
  }
  int wanted = bytes / PAGE * PAGE;
  if (wanted < used) madvise(region + wanted, used - wanted, MADV_DONTNEED);
  for (; used < wanted; used += PAGE) region[used] = 1;
  used = wanted;
}

/* The blocks are taken and never written, so they use no memory. */
static void use_disk(int bytes) {
  int file = open("/scratch/used", O_WRONLY | O_CREAT, 0600);
  if (file < 0 || ftruncate(file, bytes) || (bytes && fallocate(file, 0, 0, bytes))) _exit(EXIT_NO_ROOM);
  close(file);
}

static void close_ports(struct pollfd *listeners) {
  for (int i = 0; i < MOST_PORTS; i++) {
    close(listeners[i].fd);
    listeners[i].fd = -1;
  }
}

static void obey(const char *order, struct pollfd *listeners) {
  static int opened;
  int number;
  if (sscanf(order, "exit %d", &number) == 1) _exit(number);
  if (sscanf(order, "listen %d", &number) == 1 && opened < MOST_PORTS) listeners[opened++].fd = open_port(number);
  if (sscanf(order, "memory %d", &number) == 1) use_memory(number);
  if (sscanf(order, "disk %d", &number) == 1) use_disk(number);
  if (!strcmp(order, "oom")) exhaust_memory();
  if (!strcmp(order, "close")) close_ports(listeners);
}

static int catch_signals(void) {
  const int caught[] = {SIGTERM, SIGQUIT, SIGINT, SIGHUP, SIGUSR1, SIGUSR2, SIGWINCH};
  sigset_t set;
  sigemptyset(&set);
  for (size_t i = 0; i < sizeof caught / sizeof *caught; i++) sigaddset(&set, caught[i]);
  sigprocmask(SIG_BLOCK, &set, NULL);
  return signalfd(-1, &set, 0);
}

static void serve_in_child(int listener, int lab, struct pollfd *listeners) {
  int client = accept(listener, NULL, NULL);
  if (!fork()) {
    close(lab);
    close_ports(listeners);
    serve(client);
    _exit(0);
  }
  close(client);
}

static void run_app(const char *role) {
  enum { LAB, SIGNALS, LISTENERS, COUNT = LISTENERS + MOST_PORTS };
  struct pollfd fds[COUNT];
  for (int i = 0; i < COUNT; i++) fds[i] = (struct pollfd){-1, POLLIN, 0};
  signal(SIGCHLD, SIG_IGN);
  fds[SIGNALS].fd = catch_signals();
  fds[LAB].fd = report(role, "-");

  while (poll(fds, COUNT, -1)) {
    if (fds[LAB].revents) {
      obey(next_order(fds[LAB].fd), &fds[LISTENERS]);
    } else if (fds[SIGNALS].revents) {
      struct signalfd_siginfo info;
      if (read(fds[SIGNALS].fd, &info, sizeof info) > 0) dprintf(fds[LAB].fd, "SIG%s\n", sigabbrev_np(info.ssi_signo));
    } else {
      for (int i = LISTENERS; i < COUNT; i++)
        if (fds[i].revents) serve_in_child(fds[i].fd, fds[LAB].fd, &fds[LISTENERS]);
    }
  }
}

/* The command inherits the socket, which thus closes when the container ends. */
static int become(const char *role, const char *name, char **command) {
  report(role, name);
  execvp(command[0], command);
  return EXIT_NO_PROGRAM;
}

static void leave(int signal_number) {
  (void)signal_number;
  _exit(0);
}

int main(int argc, char **argv) {
  if (!strcmp(basename(argv[0]), "server")) run_app("app");
  if (argc > 3) return become(argv[1], argv[2], &argv[3]);
  if (argc == 3) return answer(argv[1], argv[2]);
  if (argc == 2 && !strcmp(argv[1], "main")) run_app("main");
  signal(SIGTERM, leave);
  for (;;) pause();
}
