services:
  storefront:
    image: shop/storefront
    ports: ["3000:3000"]
    environment:
      CATALOGUE_URL: http://products:8080
      DATABASE_URL: postgres://shop:example@db/orders
      BROKER_URL: amqp://guest:guest@rabbit
  products:
    image: shop/catalogue
    environment:
      DATABASE_DSN: pgsql:host=db;dbname=catalogue
  shipping:
    image: shop/shipping
    environment:
      DATABASE_URL: postgresql+psycopg://shop:example@db/orders
      BROKER_URL: amqp://guest:guest@rabbit
  db:
    image: postgres:17
  rabbit:
    image: rabbitmq:4
