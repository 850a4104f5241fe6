#include <atomic>
#include <thread>

struct Job {
    std::atomic<int> pending{2};
    int *rows = new int[2];
};

static void work(Job *j, int row) {
    j->rows[row] = row;
    if (j->pending.fetch_sub(1) == 1) {
        delete[] j->rows;
        delete j;
    }
}

int main() {
    Job *j = new Job;
    std::thread t(work, j, 0);
    work(j, 1);
    t.join();
}
