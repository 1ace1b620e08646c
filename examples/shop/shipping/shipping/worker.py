import json
import os

import pika
from sqlalchemy import text
from sqlalchemy.orm import Session

from .models import Shipment, engine

QUEUE = "shipping.orders"


def ship(channel, method, properties, body: bytes) -> None:
    order_id = json.loads(body)["orderId"]
    with Session(engine) as session:
        address = session.scalar(text("SELECT address FROM orders WHERE id = :id"), {"id": order_id})
        session.add(Shipment(order_id=order_id, address=address))
        session.commit()


def main() -> None:
    channel = pika.BlockingConnection(pika.URLParameters(os.environ["BROKER_URL"])).channel()
    channel.queue_declare(QUEUE)
    channel.queue_bind(QUEUE, exchange="shop", routing_key="order.*")
    channel.basic_consume(QUEUE, ship, auto_ack=True)
    channel.start_consuming()


if __name__ == "__main__":
    main()
