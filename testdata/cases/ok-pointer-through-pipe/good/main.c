#include <stdlib.h>

#include <unistd.h>

struct job {
    int id;
};

static int send_job(int fd, int id) {
    struct job *j = malloc(sizeof *j);
    if (!j)
        return -1;
    j->id = id;
    if (write(fd, &j, sizeof j) != sizeof j) {
        free(j);
        return -1;
    }
    return 0;
}

int main(void) {
    int fd[2];
    struct job *j;
    if (pipe(fd) || send_job(fd[1], 7))
        return 1;
    if (read(fd[0], &j, sizeof j) == sizeof j)
        free(j);
    close(fd[0]);
    close(fd[1]);
}
