// With the argument "unhandled" it has no handler. Otherwise it serves for a second more, and then drains.
package main

import (
	"context"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"
)

func main() {
	http.HandleFunc("/", func(http.ResponseWriter, *http.Request) { time.Sleep(100 * time.Millisecond) })
	http.HandleFunc("/ready", func(http.ResponseWriter, *http.Request) {})
	stop := make(chan os.Signal, 1)
	if len(os.Args) < 2 {
		signal.Notify(stop, syscall.SIGTERM)
	}
	server := &http.Server{Addr: "127.0.0.1:" + os.Getenv("PORT")}
	go server.ListenAndServe()
	<-stop
	time.Sleep(time.Second)
	server.Shutdown(context.Background())
}
