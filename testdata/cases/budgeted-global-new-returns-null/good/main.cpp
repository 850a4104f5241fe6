
int main() {
    int *score = new int(0);
    int r = *score;
    delete score;
    return r;
}
