# Writes each ```c block of a page that has a main() to FOLDER/PAGE-LINE.c.
/^```c$/ {
    first = FNR + 1
    code = ""
    next
}

/^```/ && first {
    page = FILENAME
    gsub(/.*\/|\.md$/, "", page)
    if (code ~ /int main\(/)
        printf "#line %d \"%s\"\n%s", first, FILENAME, code >(folder "/" page "-" first ".c")
    first = 0
}

first {
    code = code $0 "\n"
}
