// Corrected form of: the failure path frees a placed object's storage without destroying it.
#include <cstdlib>
#include <new>
#include <vector>

struct Job {
    std::vector<int> inputs = std::vector<int>(16);
    bool start(int workers) { return workers > 1; }
};

static int run(int workers) {
    void *room = std::malloc(sizeof(Job));
    if (!room) return -1;
    Job *job = new (room) Job;
    if (!job->start(workers)) {
        job->~Job();
        std::free(room);
        return 0;
    }
    job->~Job();
    std::free(room);
    return 1;
}

int main(int argc, char **) { return run(argc); }
