//! `floor ADDR BYTES` runs the relay's socket layer with no game, to measure the least that a relay can cost.
//!
//! It serves its clients in groups of 8. Twenty times a second it reads what each has sent, and sends each BYTES bytes.

use std::{env, time::Duration};
use tokio::{net::TcpListener, sync::mpsc};
use warpback_relay::driver::{Connections, Socket, runtime};

const GROUP: u64 = 8;
const SEND_INTERVAL: Duration = Duration::from_millis(50);

fn main() -> anyhow::Result<()> {
    let [_, address, bytes] = &env::args().collect::<Vec<_>>()[..] else {
        anyhow::bail!("usage: floor ADDR BYTES")
    };
    let message = vec![0; bytes.parse()?];
    runtime()?.block_on(async {
        let listener = TcpListener::bind(address).await?;
        println!("http://{}/", listener.local_addr()?);
        loop {
            let (new_sockets, arrivals) = mpsc::channel(GROUP as usize);
            tokio::spawn(serve(arrivals, message.clone()));
            for id in 0..GROUP {
                let (tcp, _) = listener.accept().await?;
                tcp.set_nodelay(true)?;
                let tcp = tokio_tungstenite::accept_async(tcp).await?.into_inner();
                new_sockets.send((id, Socket::bare(tcp).await?)).await.ok();
            }
        }
    })
}

async fn serve(mut arrivals: mpsc::Receiver<(u64, Socket)>, message: Vec<u8>) {
    let (mut connections, mut interval_timer) =
        (Connections::default(), tokio::time::interval(SEND_INTERVAL));
    loop {
        tokio::select! {
            _ = interval_timer.tick() => {
                connections.read(|_, _, _| Ok(()));
                (0..GROUP).for_each(|id| connections.write(id, &message));
                connections.ping();
            }
            Some((id, socket)) = arrivals.recv() => connections.add(id, socket),
        }
        connections.take_ended().into_iter().for_each(|(id, _)| drop(connections.remove(id)));
    }
}
